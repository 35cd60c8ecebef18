export { ProjectScreen as default } from '../../project/project-screen.tsx';
